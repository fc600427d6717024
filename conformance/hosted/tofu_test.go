package hosted

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/purlin-iac/purlin/internal/plugin/tofu/tofutest"
)

type object = map[string]any

// tofu is real OpenTofu in a folder of its own.
type tofu struct {
	t                  *testing.T
	program, dir, home string
}

func newTofu(t *testing.T, providers map[tofutest.Provider]settings, mirror string) *tofu {
	tf := &tofu{t: t, program: tofutest.OpenTofu(t), dir: t.TempDir(), home: t.TempDir()}
	required, configured := object{}, object{}
	for p, given := range providers {
		required[p.Name] = object{"source": p.Source(), "version": p.Version}
		configured[p.Name] = given
	}
	tf.write("providers.tf.json", object{"terraform": object{"required_providers": required}, "provider": configured})
	tf.run("init", "-plugin-dir", mirror)
	return tf
}

func (tf *tofu) write(name string, content any) {
	data, err := json.Marshal(content)
	check(tf.t, err)
	check(tf.t, os.WriteFile(filepath.Join(tf.dir, name), data, 0o600))
}

// run returns the action that the command planned for each name. It leaves out those that stay the same.
func (tf *tofu) run(args ...string) map[string]string {
	tf.t.Helper()
	actions, err := tf.try(args...)
	check(tf.t, err)
	return actions
}

func (tf *tofu) try(args ...string) (map[string]string, error) {
	var stderr bytes.Buffer
	command := exec.CommandContext(tf.t.Context(), tf.program, append(args, "-json", "-input=false")...)
	command.Dir, command.Env, command.Stderr = tf.dir, append([]string{"HOME=" + tf.home, "TF_IN_AUTOMATION=1"}, offline...), &stderr
	stdout, err := command.Output()

	actions := map[string]string{}
	var problems []string
	for line := range bytes.Lines(stdout) {
		var message struct {
			Type   string
			Change struct {
				Action   string
				Resource struct {
					Name string `json:"resource_name"`
				}
			}
			Diagnostic struct{ Severity, Summary, Detail, Address string }
		}
		check(tf.t, json.Unmarshal(line, &message))
		if message.Type == "planned_change" {
			actions[message.Change.Resource.Name] = message.Change.Action
		}
		if d := message.Diagnostic; d.Severity == "error" {
			problems = append(problems, fmt.Sprintf("%s: %s %s", d.Address, d.Summary, d.Detail))
		}
	}
	if err != nil {
		return nil, fmt.Errorf("tofu %s: %w\n%s\n%s", args[0], err, strings.Join(problems, "\n"), &stderr)
	}
	return actions, nil
}
