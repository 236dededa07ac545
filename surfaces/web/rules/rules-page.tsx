import { Gates } from './gates.tsx';
import { ToolRules } from './tool-rules.tsx';
import { TrustedScopes } from './trusted-scopes.tsx';

export function RulesPage() {
  return (
    <>
      <div className="page-head">
        <h1>Gates & trust</h1>
      </div>
      <p className="lead">What your agents may do without asking. Every change here is audited.</p>
      <Gates />
      <ToolRules />
      <TrustedScopes />
    </>
  );
}
