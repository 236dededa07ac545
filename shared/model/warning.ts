/** Something about a draft that its approver should know. */
export interface Warning {
  code: string;
  message: string;
}
