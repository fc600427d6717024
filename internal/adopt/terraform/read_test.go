package terraform

import (
	"io"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/purlin-iac/purlin/internal/diag"
)

const sample = `{
  "version": 4, "lineage": "l",
  "outputs": {"open": {"value": "é"}, "hidden": {"value": "canary", "sensitive": true}},
  "resources": [
    {"mode": "data", "type": "x_y", "name": "d", "provider": "provider.x", "instances": [{"attributes": {}}]},
    {"module": "module.a[\"b.$${c}\\\"]\"].module.d[2]", "mode": "managed", "type": "x_y", "name": "r",
     "provider": "module.a.provider[\"registry.opentofu.org/Acme/x\"].west", "instances": [
      {"index_key": "k", "status": "tainted", "attributes": {"p": "canary", "unset": "", "m": {"a": "canary", "b": "open"},
        "l": [{"k": "canary", "o": "open"}], "set": [{"k": "canary"}], "any": {"value": {"k": "canary"}, "type": "t"}},
       "sensitive_attributes": [
        {"type": "get_attr", "value": "p"},
        [{"type": "get_attr", "value": "unset"}],
        [{"type": "get_attr", "value": "m"}, {"type": "index", "value": {"value": "a", "type": "string"}}],
        [{"type": "get_attr", "value": "l"}, {"type": "index", "value": {"value": 0, "type": "number"}},
         {"type": "get_attr", "value": "k"}],
        [{"type": "get_attr", "value": "set"}, {"type": "index", "value": {"value": {"k": "canary"}, "type": "t"}}],
        [{"type": "get_attr", "value": "any"}, {"type": "get_attr", "value": "k"}]]},
      {"index_key": "k", "deposed": "00000001", "attributes": {}}]}]
}`

func TestReadsAStateHoweverItWasSaved(t *testing.T) {
	windows := strings.ReplaceAll(sample, "\n", "\r\n") + "\r\n"
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(windows)
	must(t, err)
	for name, text := range map[string]string{"plain": sample, "BOM": "\ufeff" + sample, "CRLF": windows, "PowerShell": utf16} {
		state, err := Read(strings.NewReader(text), name)
		must(t, err)
		if len(state.Instances) != 1 || len(state.Deposed) != 1 {
			t.Fatalf("%s: %d instances and %d deposed, want one of each", name, len(state.Instances), len(state.Deposed))
		}
		i := state.Instances[0]
		same(t, i.Address(), `module.a["b.$${c}\"]"].module.d[2].x_y.r["k"]`)
		same(t, i.Module[0].Key.Text(), `b.${c}"]`)
		same(t, i.Provider, Provider{Host: openTofuRegistry, Namespace: "acme", Name: "x", Alias: "west", Module: "module.a"})
		same(t, i.Tainted, true)
		same(t, i.Attributes.Value().String(), `{"any":"[secret]","l":[{"k":"[secret]","o":"open"}],`+
			`"m":{"a":"[secret]","b":"open"},"p":"[secret]","set":"[secret]","unset":""}`)
		same(t, state.Outputs.Value().String(), `{"hidden":"[secret]","open":"é"}`)
	}
}

func TestRefusesWhatIsNoUsableState(t *testing.T) {
	for text, want := range map[string]string{
		" \n":                                  "is empty",
		sample[:len(sample)/2]:                 "truncated",
		sample + sample:                        "line 19 is not valid JSON",
		"PK\x03\x04canary":                     "saved plan",
		"\x1f\x8bcanary":                       "compressed",
		"{\x00\"\x00":                          "UTF-16",
		"canary":                               "not a state",
		`{"a": canary}`:                        "line 1",
		`{"name": "canary"}`:                   "no version",
		`{"version": 4}`:                       "neither a lineage",
		`{"version": 5, "resources": {}}`:      "version 5, which is newer",
		`{"version": 3, "modules": []}`:        "version 3",
		`{"version": 3, "backend": {}}`:        "which backend",
		`{"version": 4, "resources": 1}`:       "resources has the wrong type",
		`{"format_version": "1.0"}`:            "show -json",
		`{"planned_values": {}}`:               "a plan",
		`{"serial": 1, "encrypted_data": "x"}`: "encrypted by OpenTofu",
		`{"version": "ENC[x]", "sops": {}}`:    "encrypted by SOPS",

		strings.Replace(sample, `"name": "r"`, `"name": "r; rm"`, 1): "name is missing or not valid",
		strings.Replace(sample, `"deposed": "00000001",`, "", 1):     "twice",
		strings.Replace(sample, `Acme/x`, `../x`, 1):                 "not the address of a provider",
	} {
		_, err := Read(strings.NewReader(text), "state.json")
		wantError(t, err, "state.json", want)
		if err != nil && (strings.Contains(err.Error(), "canary") || diag.Next(err) == "") {
			t.Errorf("%q quotes the state, or has no next step", err)
		}
	}
}

type endless struct{}

func (endless) Read(p []byte) (int, error) { return len(p), nil }

func TestRefusesAStateOverTheLimit(t *testing.T) {
	_, err := Read(io.MultiReader(strings.NewReader("{"), endless{}), "-")
	wantError(t, err, "over the limit of 256 MiB")
}

func TestModulesKeepApart(t *testing.T) {
	names := newModuleNames()
	var got []string
	for _, address := range []string{`module.a["b"]`, `module.a-b`, `module.a["b"].module.c[0]`} {
		module, err := parseModule(address)
		must(t, err)
		got = append(got, strings.Join(names.of(module), "/"))
	}
	if want := []string{"a-b", "a-b-2", "a-b/c-0"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func same[T comparable](t *testing.T, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

func wantError(t *testing.T, err error, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if err == nil || !strings.Contains(err.Error(), text) {
			t.Errorf("want an error with %q, got %v", text, err)
		}
	}
}
