/** The keys by which Effect marks its values, for code that must recognise them without loading Effect. */
export const EFFECT_KEY = "~effect/Effect"
export const EXIT_KEY = "~effect/Exit"
export const HTTP_REQUEST_KEY = "effect/http/HttpServerRequest"
