/** Something about a draft that its approver should know. */
export interface Warning {
  code: string;
  message: string;
}

/** The code of the warning that names what an intake could not carry over. */
export const NOT_CARRIED = 'not-carried';
