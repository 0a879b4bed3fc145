// The two programs that these tests need beyond Node and git.
import { fromConda, onPath } from '../../support/conda';

export function chromium() {
  const found = process.env.PAWL_TEST_CHROMIUM ?? onPath('chromium', 'chromium-browser', 'google-chrome');
  if (!found)
    throw new Error('These tests need Chromium. Install it, or set PAWL_TEST_CHROMIUM to its path.');
  return found;
}

/** The folder of code-server, which is VS Code served to a browser. */
export function codeServer() {
  return fromConda('code-server', '4.114.0');
}
