import js from '@eslint/js';
import reactHooks from 'eslint-plugin-react-hooks';
import tseslint from 'typescript-eslint';

/** The folders of `lib`, lowest first. Each may import only from those before it. */
const LAYERS = [
  'process',
  'errors',
  'time',
  'net',
  'tables',
  'store',
  'redaction',
  'meter',
  'access',
  'settings',
  'mail',
  'plans',
  'workspaces',
  'keys',
  'requests',
  'usage',
  'feed',
  'upstreams',
  'accounts',
  'notify',
  'alerts',
  'messages',
  'support',
  'operator',
  'adoption',
  'backup',
  'api',
  'demo',
];

const TESTS = ['**/*.test.ts', '**/*.test.tsx', 'test/**', 'e2e/**'];

const forbid = (files, group, message) => ({
  files,
  ignores: TESTS,
  rules: {
    'no-restricted-imports': [
      'error',
      {
        patterns: [
          { group, message },
          {
            regex: '^(\\.\\./)+(app|cli|components|lib|' + LAYERS.join('|') + ')/',
            message: 'Import other folders through "@/".',
          },
        ],
      },
    ],
  },
});

export default tseslint.config(
  {
    ignores: ['.next', 'dist', 'data', 'lib/store/generated', 'next-env.d.ts', 'test-results', 'playwright-report'],
  },
  js.configs.recommended,
  tseslint.configs.strict,
  { ...reactHooks.configs.flat.recommended, files: ['{app,components}/**/*.{ts,tsx}'] },
  {
    files: ['**/*.mjs'],
    languageOptions: {
      globals: {
        process: 'readonly',
        console: 'readonly',
        URL: 'readonly',
        WebAssembly: 'readonly',
        setInterval: 'readonly',
        clearInterval: 'readonly',
      },
    },
  },
  {
    files: ['{app,cli,components,lib}/**/*.{ts,tsx}'],
    ignores: TESTS,
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      eqeqeq: ['error', 'always', { null: 'ignore' }],
    },
  },
  {
    files: ['{app,components,lib}/**/*.{ts,tsx}'],
    ignores: [...TESTS, 'lib/process/config.ts'],
    rules: { 'no-restricted-properties': ['error', { object: 'process', property: 'env', message: 'Use config().' }] },
  },
  { files: [...TESTS, 'bench/**'], rules: { '@typescript-eslint/no-non-null-assertion': 'off' } },
  // Playwright reads a fixture's needs from its first parameter, even when it has none.
  { files: ['e2e/**'], rules: { 'no-empty-pattern': 'off' } },
  forbid(['app/**'], ['@/cli/*'], 'Imports run one way: cli, app, components, lib.'),
  forbid(
    ['app/v1/**', 'app/api/admin/**'],
    ['@/cli/*', 'next', 'next/*'],
    'The server calls these handlers without Next.',
  ),
  forbid(['components/**'], ['@/cli/*', '@/app/*'], 'Imports run one way: cli, app, components, lib.'),
  ...LAYERS.map((layer, index) =>
    forbid(
      [`lib/${layer}/**`],
      [
        '@/cli/*',
        '@/app/*',
        '@/components/*',
        'next',
        'next/*',
        ...LAYERS.slice(index + 1).map((above) => `@/lib/${above}/*`),
      ],
      `lib/${layer} may import only from the folders before it in LAYERS, and nothing from Next.`,
    ),
  ),
);
