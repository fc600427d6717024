package dialect

// Streamer is a Dialect with types that read files themselves, so that no asset has to be held in memory.
type Streamer interface {
	// FileInputs returns, for each input of a type that takes an asset, the input that takes a file's path in its place.
	FileInputs(token string) map[string]string
}
