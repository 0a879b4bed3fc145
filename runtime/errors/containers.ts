// What a container engine can hold up.
import { bullets, refused, type Topic, type Wording } from './wording';

export const containers = {
  'no-engine': ({ stage, causes }: { stage: string; causes: string[] }) =>
    refused(
      `Stage ${stage} runs in a container, and no engine works:${bullets(causes)}\n` +
        'Install or start Docker or Podman, or remove "container" from the stage.',
    ),

  'unknown-engine': ({ name }: { name: string }) =>
    refused(`PAWL_CONTAINER_ENGINE is ${JSON.stringify(name)}. Set it to docker or podman, or unset it.`),

  'container-left': (left: Record<'engine' | 'name' | 'cause' | 'note', string>): Wording => ({
    kind: 'busy',
    message:
      `The container ${left.name} may still be at work, and ${left.engine} could not remove it: ${left.cause}.\n` +
      `Get ${left.engine} working, and try again. If you know that the container is gone, delete ${left.note}.`,
  }),
} satisfies Topic;
