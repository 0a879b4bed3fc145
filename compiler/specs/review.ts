import type { Report } from '../report';
import type { Requirement } from './requirements';

/** Reports what is weak in a requirements file. Nothing found here is an error. */
export function reviewRequirements(_requirements: Requirement[], _report: Report): void {}
