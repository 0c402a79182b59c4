'use client';

import 'swagger-ui-dist/swagger-ui.css';
import './api-reference.css';
import Script from 'next/script';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import { Notice } from '@/components/ui/notice';

declare global {
  interface Window {
    SwaggerUIBundle(options: object): unknown;
  }
}

/** The build copies this file among our own, so the package that holds it is not needed afterwards. */
const RENDERER = new URL('swagger-ui-dist/swagger-ui-bundle.js', import.meta.url).pathname;

/** With more operations than this, their groups start closed. */
const OPEN_UP_TO = 100;

/** Swagger UI's dark colours hang on a class of the root element. */
function followColourScheme(): () => void {
  const dark = matchMedia('(prefers-color-scheme: dark)');
  const { classList } = document.documentElement;
  const apply = (): void => void classList.toggle('dark-mode', dark.matches);
  apply();
  dark.addEventListener('change', apply);
  return () => {
    dark.removeEventListener('change', apply);
    classList.remove('dark-mode');
  };
}

export function ApiReference({ documentUrl, operations }: { documentUrl: string; operations: number }): ReactNode {
  const host = useRef<HTMLDivElement>(null);
  const [failed, setFailed] = useState(false);
  useEffect(followColourScheme, []);

  function render(): void {
    window.SwaggerUIBundle({
      domNode: host.current,
      url: documentUrl,
      // By default it shows a badge from an outside validator.
      validatorUrl: null,
      deepLinking: true,
      docExpansion: operations > OPEN_UP_TO ? 'none' : 'list',
      filter: operations > OPEN_UP_TO,
      defaultModelsExpandDepth: -1,
    });
  }

  return (
    <>
      {failed && <Notice tone="danger">The reference could not be loaded. Reload the page to try again.</Notice>}
      <div ref={host} className="api-reference" />
      <Script src={RENDERER} onReady={render} onError={() => setFailed(true)} />
    </>
  );
}
