package tofuschema

import (
	"maps"
	"slices"
	"testing"
)

func TestNames(t *testing.T) {
	for provider, want := range map[string]struct{ resources, dataSources map[string]string }{
		"tls": {
			map[string]string{"PrivateKey": "tls_private_key"},
			map[string]string{"LookupPublicKey": "tls_public_key", "LookupPrivateKey": "tls_private_key"},
		},
		"http":        {map[string]string{"Http": "http"}, map[string]string{"LookupHttp": "http_http", "LookupHttp2": "http"}},
		"google-beta": {map[string]string{"StorageBucket": "google_storage_bucket"}, nil},
		"my-cloud":    {map[string]string{"Disk": "my-cloud_disk", "Type": "mycloud_type", "OtherThing": "other_thing"}, nil},
		"odd": {
			map[string]string{
				"Lb2": "odd_lb2", "Lb22": "odd_lb_2", "AB": "odd_a_b", "AB2": "odd_a-b", "X3d": "odd_3d", "X": "odd_é",
				"ProviderResource": "odd_provider", "ResourceLookupTable": "odd_lookup_table", "Lookups": "odd_lookups",
			},
			map[string]string{"LookupTable": "odd_table", "LookupProvider": "odd_provider"},
		},
	} {
		got := NewNames(provider, slices.Collect(maps.Values(want.resources)), slices.Collect(maps.Values(want.dataSources)))
		if !maps.Equal(got.resources, want.resources) || !maps.Equal(got.dataSources, want.dataSources) {
			t.Errorf("%s: got %v, want %v", provider, got, want)
		}
	}
}
