// The passwords in URLs, which reach no message, journal or remote.

const USER_INFO = /\b([a-z][a-z0-9+.-]*:\/\/)(\S*)@/gi;

/** Over HTTP the user's name goes too, since that is where a token is often put. */
export function withoutPasswords(text: string): string {
  return text.replace(USER_INFO, (_all, scheme: string, user: string) =>
    /ssh/i.test(scheme) ? `${scheme}${user.split(':')[0]}@` : scheme,
  );
}

export function passwordsIn(url: string): string[] {
  return [...url.matchAll(USER_INFO)].flatMap(([, , user = '']) => /:(.+)/.exec(user)?.[1] ?? []);
}
