package checkpoint_test

import (
	"encoding/binary"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
	"unicode/utf16"

	"github.com/google/go-cmp/cmp"

	"github.com/purlin-iac/purlin/internal/pulumi/checkpoint"
	"github.com/purlin-iac/purlin/internal/pulumi/passphrase"
	"github.com/purlin-iac/purlin/internal/value"
)

const (
	root   = `"urn": "urn:pulumi:dev::shop::pulumi:pulumi:Stack::shop-dev"`
	secret = `"4dabf18193072939515e22adb298388d": "1b47061264138c4ac30d75fd1eb44270"`
)

func export(resources string) string {
	return `{"version": 3, "deployment": {"resources": [` + resources + `]}}`
}

func read(t *testing.T, text, phrase string) ([]checkpoint.Resource, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "export.json")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return checkpoint.Read(path, func(name string) string { return map[string]string{passphrase.Variable: phrase}[name] })
}

func TestBadExportsAreRefused(t *testing.T) {
	whole := export(`{` + root + `, "outputs": {"a": {` + secret + `, "plaintext": "\"swordfish\""}}}`)
	encrypted := `"resources": [{` + root + `, "outputs": {"a": {` + secret + `, "ciphertext": "abc"}}}]`
	for want, text := range map[string]string{
		"truncated: its JSON is unfinished after 0": "",
		"truncated":                           whole[:len(whole)-12],
		"not valid JSON at line 2":            "\n" + whole + "}}",
		"it is not a Pulumi export":           `[]`,
		"deployment.resources has the wrong":  `{"version": 3, "deployment": {"resources": "swordfish"}}`,
		"lacks a version or a deployment":     `{"version": 3, "checkpoint": {}}`,
		"version 2":                           `{"version": 2, "deployment": {}}`,
		"version 5":                           `{"version": 5, "deployment": []}`,
		"does not support: views, teleport\n": `{"version": 4, "features": ["refreshBeforeUpdate", "views", "teleport"], "deployment": {}}`,
		"does not support: taint":             export(`{` + root + `, "taint": true}`),
		"does not support: hooks":             export(`{` + root + `, "resourceHooks": {"AfterCreate": ["h"]}}`),
		`creating pulumi:pulumi:Stack "shop-`: `{"version": 3, "deployment": {"pending_operations": [{"type": "creating", "resource": {` +
			root + `}}]}}`,
		"no resources":  export(""),
		"resources[0]":  export("null"),
		"another stack": export(`{` + root + `}, {"urn": "urn:pulumi:prod::shop::a:b:C::c"}`),
		"unknown":       export(`{` + root + `, "inputs": {"a": "04da6b54-80e4-46f7-96ec-b56ff0331ba9"}}`),
		"200": export(`{` + root + `, "inputs": {"a": ` +
			strings.Repeat("[", 300) + strings.Repeat("]", 300) + `}}`),
		"limit of 200 levels":       strings.Repeat("[", 20_000),
		"names no secrets provider": `{"version": 3, "deployment": {` + encrypted + `}}`,
		`the "service" provider`: `{"version": 3, "deployment": {"secrets_providers": ` +
			`{"type": "service", "state": {"url": "x"}}, ` + encrypted + `}}`,
	} {
		_, err := read(t, text, "")
		if err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "export.json") ||
			strings.Contains(err.Error(), "swordfish") {
			t.Errorf("want %q and the file's name, got %v", want, err)
		}
	}
}

func TestAnExportThatPowerShellRedirected(t *testing.T) {
	var wide []byte
	for _, unit := range utf16.Encode(
		[]rune("\ufeff" + export(`{`+root+`, "outputs": {"town": "Köln"}, "customTimeouts": {"create": 90, "delete": 1.5}}`))) {
		wide = binary.LittleEndian.AppendUint16(wide, unit)
	}
	resources, err := read(t, string(wide), "")
	if err != nil || resources[0].Outputs["town"].Text() != "Köln" || resources[0].Timeouts.Longest() != 90*time.Second {
		t.Errorf("got %v, %v", resources, err)
	}
}

func TestSecretsSurviveARoundTrip(t *testing.T) {
	resources := []checkpoint.Resource{{
		Header:  checkpoint.Header{URN: "urn:pulumi:dev::shop::a:b:C::c", Type: "a:b:C", Custom: true, ID: "id", Protect: true},
		Inputs:  value.Object{"big": value.Int(1<<62 + 1)},
		Outputs: value.Object{"list": value.List(value.String("swordfish").Secret())},
	}}
	if _, err := checkpoint.Marshal(resources, checkpoint.Secrets{}); !errors.Is(err, checkpoint.ErrNoCipher) {
		t.Errorf("without a cipher: %v", err)
	}
	cipher, err := passphrase.New("right")
	if err != nil {
		t.Fatal(err)
	}
	for phrase, inClear := range map[string]bool{"right": false, "not needed": true} {
		data, err := checkpoint.Marshal(resources, checkpoint.Secrets{Cipher: cipher, InClear: inClear})
		if err != nil || strings.Contains(string(data), "swordfish") != inClear {
			t.Fatalf("in clear %v: %s, %v", inClear, data, err)
		}
		got, err := read(t, string(data), phrase)
		if diff := cmp.Diff(resources, got, cmp.Comparer(value.Identical)); err != nil || diff != "" {
			t.Errorf("in clear %v: %v\n%s", inClear, err, diff)
		}
		if _, err := read(t, string(data), "wrong"); errors.Is(err, passphrase.ErrWrong) == inClear {
			t.Errorf("in clear %v, with a wrong phrase: %v", inClear, err)
		}
	}
}
