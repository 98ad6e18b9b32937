export * as StatusPage from "./StatusPage.ts"
