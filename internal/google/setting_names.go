package google

// SettingNames returns the names of the provider's settings.
func SettingNames() (names []string) {
	for _, known := range knownSettings() {
		names = append(names, known.key)
	}
	return names
}
