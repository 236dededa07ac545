import { createContext, type ReactNode, useCallback, useContext, useEffect, useState } from 'react';
import { Line } from './text.tsx';

const SHOWN_MS = 4000;

const ToastContext = createContext<(text: string) => void>(() => {});

export const useToast = () => useContext(ToastContext);

export function ToastProvider({ children }: { children: ReactNode }) {
  const [toast, setToast] = useState<{ text: string; at: number }>();
  const show = useCallback((text: string) => setToast({ text, at: Date.now() }), []);
  useEffect(() => {
    const timer = toast && setTimeout(() => setToast(undefined), SHOWN_MS);
    return () => clearTimeout(timer);
  }, [toast]);

  return (
    <ToastContext value={show}>
      {children}
      <div role="status" className="toast">
        {toast && (
          <p key={toast.at}>
            <Line text={toast.text} />
          </p>
        )}
      </div>
    </ToastContext>
  );
}
