package textfile_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/purlin-iac/purlin/internal/google/quirks"
	"github.com/purlin-iac/purlin/internal/kubernetes/manifest"
	"github.com/purlin-iac/purlin/internal/project"
	"github.com/purlin-iac/purlin/internal/project/config"
	"github.com/purlin-iac/purlin/internal/pulumi/checkpoint"
	"github.com/purlin-iac/purlin/internal/pulumi/files"
	"github.com/purlin-iac/purlin/internal/state"
	"github.com/purlin-iac/purlin/internal/textfile"
)

func samples() map[string]string {
	return map[string]string{
		"go.mod":          "module m\n",
		"purlin.yaml":     "name: 007\nstate: é\n",
		"purlin.dev.yaml": "config:\n  a: 1.10\n",
		"Pulumi.yaml":     "name: 007\nconfig:\n  a: no\n",
		"Pulumi.dev.yaml": "config:\n  a: [1.10, 007]\n",
		"toy.yaml":        "all:\n  regionalHost: 1.10\n",
		"manifest.yaml":   "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: a\ndata:\n  a: no\n",
		"export.json":     "{\"format\": 1, \"project\": \"é\",\n  \"seed\": \"s\", \"records\": []}\n",
		"pulumi.json":     "{\"version\": 3,\n  \"deployment\": {\"resources\": [{\"urn\": \"urn:pulumi:s::p::a:b:C::é\"}]}}\n",
	}
}

// readAll returns something of each sample.
func readAll(t *testing.T, dir string) string {
	in := func(name string) string { return filepath.Join(dir, name) }
	p, err := project.Find(dir)
	settings, err1 := config.Load(in("purlin.dev.yaml"))
	guest, err2 := files.LoadProject(in("Pulumi.yaml"))
	rules, err3 := (&quirks.Library{Dir: dir}).For("toy", "v1", "A")
	resources, err4 := checkpoint.Read(in("pulumi.json"), os.Getenv)
	manifestText, err5 := textfile.Read(in("manifest.yaml"), manifest.MaxBytes)
	exportText, err6 := textfile.Read(in("export.json"), state.MaxExportBytes)
	if err := errors.Join(err, err1, err2, err3, err4, err5, err6); err != nil {
		t.Fatal(err)
	}
	stack, err := guest.LoadStack("dev")
	objects, err1 := manifest.Parse("m", manifestText)
	export, err2 := state.ParseExport(exportText)
	if err := errors.Join(err, err1, err2); err != nil {
		t.Fatal(err)
	}
	return fmt.Sprintln(p.Name, p.State, p.Module, settings.Values.Value(), guest.Defaults.Value(), stack.Values.Value(),
		rules.RegionalHost, objects[0].Fields.Get("data"), export.Project, resources[0].URN.Name())
}

func TestEveryFileReadsTheSameHoweverItIsSaved(t *testing.T) {
	const want = `007 é m {"a":"1.10"} {"007:a":"no"} {"007:a":[1.10,"007"]} 1.10 {"a":"no"} é é` + "\n"
	windows := strings.NewReplacer("\n", "\r\n").Replace
	wide := func(order unicode.Endianness) func(string) string {
		return func(text string) string {
			saved, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(windows(text))
			return saved
		}
	}
	for name, c := range map[string]struct {
		save      func(string) string
		extension string // of the files that it applies to
	}{
		"plain":       {save: strings.Clone},
		"BOM":         {save: func(text string) string { return "\ufeff" + text }},
		"CRLF":        {save: windows},
		"UTF-16 LE":   {save: wide(unicode.LittleEndian)},
		"UTF-16 BE":   {save: wide(unicode.BigEndian)},
		"odd spacing": {save: strings.NewReplacer("\n", " \t\n \n", ": ", " :   ", "  ", "     ").Replace},
		"comments":    {strings.NewReplacer("\n", " # é\n# a: b\n").Replace, ".yaml"},
		"markers":     {func(text string) string { return "---\n" + text + "---\n" }, ".yaml"},
	} {
		t.Run(name, func(t *testing.T) {
			dir := filepath.Join(t.TempDir(), "my projects (é)")
			err := os.Mkdir(dir, 0o700)
			for file, text := range samples() {
				if strings.HasSuffix(file, c.extension) {
					text = c.save(text)
				}
				err = errors.Join(err, os.WriteFile(filepath.Join(dir, file), []byte(text), 0o600))
			}
			if got := readAll(t, dir); err != nil || got != want {
				t.Errorf("got %s, %v", got, err)
			}
		})
	}
}
