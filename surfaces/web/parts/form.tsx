import type { ComponentProps, SubmitEvent } from 'react';

interface Props extends Omit<ComponentProps<'form'>, 'onSubmit'> {
  /** Given the named fields. A box that is not ticked is absent. */
  onSubmit(fields: Record<string, string>): void;
}

export function Form({ onSubmit, ...rest }: Props) {
  function submit(event: SubmitEvent<HTMLFormElement>) {
    event.preventDefault();
    onSubmit(Object.fromEntries(new FormData(event.currentTarget)) as Record<string, string>);
  }
  return <form className="stack" onSubmit={submit} {...rest} />;
}
