package goal

// SettingUse is what is known of the settings that a program reads.
type SettingUse struct {
	// Asked holds the keys that this run asked for, set or not, and says of each whether
	// it was asked for as a secret. It is nil for a program that cannot tell.
	Asked map[string]bool
	// Source searches the program's source. It is nil for a program that has no folder.
	Source func() SourceKeys
}

// SourceKeys is what a program's source shows of its settings, whichever branches a run takes.
type SourceKeys struct {
	// Asked is as in SettingUse, for the calls whose key is written out.
	Asked map[string]bool
	// Quoted holds every string in the source, any of which could be passed on as a key.
	Quoted map[string]bool
}
