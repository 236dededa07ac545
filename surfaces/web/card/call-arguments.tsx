import { useMemo, useState } from 'react';
import { argumentRows } from '../../../shared/text/argument-rows.ts';
import { stringifyJson } from '../../../shared/text/exact-json.ts';
import { ExactText, Line } from '../parts/text.tsx';
import './call-arguments.css';

export function CallArguments({ args }: { args: unknown }) {
  const [showsJson, setShowsJson] = useState(false);
  const rows = useMemo(() => argumentRows(args), [args]);
  return (
    <>
      {rows && (
        <div className="view-switch spread">
          <p className="quiet">{showsJson ? 'Exactly what the tool gets' : 'Its arguments'}</p>
          <button type="button" className="plain" aria-pressed={showsJson} onClick={() => setShowsJson(!showsJson)}>
            JSON
          </button>
        </div>
      )}
      {rows && !showsJson ? (
        <table className="argument-table">
          <tbody>
            {rows.map(({ path, value, isText }) => (
              <tr key={path}>
                <th scope="row">
                  <Line text={path} />
                </th>
                <td className={isText ? 'exact' : 'exact source'}>
                  <ExactText text={value} />
                </td>
              </tr>
            ))}
          </tbody>
        </table>
      ) : (
        <blockquote className="exact source arguments">
          <ExactText text={stringifyJson(args, 2)} />
        </blockquote>
      )}
    </>
  );
}
