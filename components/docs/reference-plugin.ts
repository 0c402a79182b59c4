import type { ComponentType, createElement, ReactNode } from 'react';

/** What Swagger UI hands a plugin. It runs its own React, whose elements differ from those that JSX makes here. */
interface System {
  React: { createElement: typeof createElement };
}

interface LayoutProps {
  getComponent(name: string, connected?: boolean): ComponentType;
  specSelectors: { loadingStatus(): string | null };
}

interface HeadersProps {
  /** An Immutable.js map. */
  headers?: { filter(keep: (header: unknown, name: string) => boolean): HeadersProps['headers'] };
}

/** Fits Swagger UI into our page, which has a title and a main landmark already. The guides list `commonHeaders`. */
export function referencePlugin(commonHeaders: string[]): (system: System) => object {
  return ({ React: { createElement: element } }) => ({
    components: {
      BaseLayout({ getComponent, specSelectors }: LayoutProps): ReactNode {
        const status = specSelectors.loadingStatus();
        if (status === 'failed') return element('p', { role: 'alert' }, 'The operations could not be loaded.');
        if (status !== 'success') return element('p', { role: 'status' }, 'Loading the operations…');
        return element(
          'div',
          { className: 'swagger-ui' },
          element('h2', { className: 'sr-only' }, 'Operations'),
          element(getComponent('SvgAssets')),
          ...['AuthorizeBtnContainer', 'FilterContainer', 'errors', 'operations'].map((name) =>
            element(getComponent(name, true)),
          ),
        );
      },
      // Its own is a link inside a button. Opening an operation still puts it in the URL.
      DeepLink: ({ text }: { text: ReactNode }) => element('span', null, text),
    },
    wrapComponents: {
      headers: (Headers: ComponentType<HeadersProps>) => (props: HeadersProps) =>
        element(Headers, { ...props, headers: props.headers?.filter((_, name) => !commonHeaders.includes(name)) }),
    },
  });
}
