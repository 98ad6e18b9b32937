packages:
  - packages/*

verifyDepsBeforeRun: install

catalog:
  effect: 4.2.3
  "@effect/platform-node": 4.2.3
  "@effect/sql-pg": 4.2.3
  "@effect/sql-sqlite-node": 4.2.3
  "@effect/vitest": 4.2.3
  "@types/node": ^22.19.0
  typescript: 7.1.2
  vitest: ^5.1.2

allowBuilds:
  esbuild: false
