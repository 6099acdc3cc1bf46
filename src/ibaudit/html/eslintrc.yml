root: true
extends: eslint:recommended
env: { browser: true, es6: true }
parserOptions: { ecmaVersion: 2019 }
rules:
  # The files share one scope, which tsc sees and eslint does not.
  no-undef: off
  no-unused-vars: [error, { vars: local }]
  eqeqeq: error
  no-eval: error
  no-var: error
  prefer-const: error
  semi: error
  indent: [error, tab]
  # A node's name must never be parsed as markup.
  no-restricted-properties:
    [error, { property: innerHTML }, { property: outerHTML }, { property: insertAdjacentHTML }]
