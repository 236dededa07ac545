import { createRoot } from 'react-dom/client';
import { App } from './frame/app.tsx';
import './styles/base.css';
import './styles/frame.css';
import './styles/card.css';
import './styles/post.css';
import './styles/pages.css';

createRoot(document.getElementById('pane') as HTMLElement).render(<App />);
