package config

import (
	"errors"

	"go.yaml.in/yaml/v3"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/textfile"
	"github.com/purlin-iac/purlin/internal/value"
)

// LoadProject reads the settings that purlin.yaml has for every stack. Its other keys are left as they are.
func LoadProject(path string) (*File, error) {
	data, err := textfile.Read(path, value.MaxBytes)
	if err != nil {
		return nil, err
	}
	return parse(path, data, true)
}

// projectLayout takes from purlin.yaml the part that is laid out as in a stack's file.
func projectLayout(document *yaml.Node) (contents layout) {
	if len(document.Content) == 0 {
		return contents
	}
	for _, e := range textfile.Entries(textfile.Target(document.Content[0])) {
		if e.Key.Value == "config" {
			contents.Config = *e.Value
		}
	}
	return contents
}

// CheckForProject refuses a setting that only a stack can have.
func CheckForProject(path, key string, setting value.Value) error {
	switch {
	case setting.HasSecret():
		return &diag.Error{
			Source: path, Field: key, Cause: errors.New("a secret cannot be set for the whole project, since each stack has its own key"),
			Next: "set it in each stack, with `purlin config set --secret --stack NAME`; if it is no secret, add --plain",
		}
	case key == goal.AllowDataLoss && !setting.IsNull():
		return &diag.Error{
			Source: path, Field: key, Cause: errors.New("consent to the loss of data cannot be given for the whole project"),
			Next: "put it in the settings of the stack that is to lose the data",
		}
	}
	return nil
}
