import type { z } from 'zod';

const KINDS: Record<string, string> = {
  string: 'text',
  number: 'a number',
  int: 'a whole number',
  boolean: 'true or false',
  array: 'a list',
  object: 'an object',
  record: 'an object',
};

const UNITS: Record<string, string> = { string: ' characters', array: ' entries' };

/** Says what a field must be, in place of zod's own wording. A message that a schema gives itself comes first. */
export const describeFault: z.core.$ZodErrorMap = (issue) => {
  switch (issue.code) {
    case 'invalid_type':
      return issue.input === undefined ? 'is required' : `must be ${KINDS[issue.expected] ?? issue.expected}`;
    case 'too_small': {
      const unit = UNITS[issue.origin];
      if (unit) return issue.minimum === 1 ? 'must not be empty' : `must have at least ${issue.minimum}${unit}`;
      return `must be ${issue.inclusive ? 'at least' : 'more than'} ${issue.minimum}`;
    }
    case 'too_big': {
      const unit = UNITS[issue.origin];
      if (unit) return `may have at most ${issue.maximum}${unit}`;
      return `must be ${issue.inclusive ? 'at most' : 'less than'} ${issue.maximum}`;
    }
    case 'invalid_value':
      return `must be one of ${issue.values.join(', ')}`;
    case 'unrecognized_keys':
      return `there is no field ${issue.keys.map((key) => JSON.stringify(key)).join(' or ')}`;
    case 'invalid_format':
      return issue.pattern && issue.format === 'regex'
        ? `must match ${issue.pattern}`
        : `must be a valid ${issue.format}`;
    default:
      return 'is not a value that this field takes';
  }
};
