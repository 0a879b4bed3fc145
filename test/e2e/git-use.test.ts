import { describeGitUse } from '../support/git-use';

describeGitUse();
