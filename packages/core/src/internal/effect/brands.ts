/** The keys by which Effect marks its values, for code that must recognise them without loading Effect. */
export const EFFECT_KEY = "~effect/Effect"
export const EXIT_KEY = "~effect/Exit"
export const HTTP_REQUEST_KEY = "effect/http/HttpServerRequest"
export const STREAM_KEY = "~effect/Stream"
export const CHANNEL_KEY = "~effect/Channel"
export const SCHEMA_KEY = "~effect/Schema/Schema"
export const CONFIG_KEY = "~effect/Config"
export const LOGGER_KEY = "~effect/Logger"
