package pulumi

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/pulumi/files"
	"github.com/purlin-iac/purlin/internal/pulumi/policy"
	"github.com/purlin-iac/purlin/internal/value"
)

var (
	// engineSettings change what a run does. The others of the namespace only describe the stack.
	engineSettings = []string{policy.DisableDefaultProviders, policy.Autonaming}
	pulumiSettings = append([]string{"pulumi:tags", "pulumi:template"}, engineSettings...)
)

// checkNothingIgnored refuses whatever in the files or the environment would otherwise be passed over.
func (s *stack) checkNothingIgnored(file *files.Stack) error {
	problems := []error{
		s.checkPulumiSettings(file.Path, file.Values, file.Others), s.checkPulumiSettings(s.project.Path, s.project.Defaults, s.project.Others),
	}
	if !s.host.Project.PulumiOnly {
		return errors.Join(problems...)
	}
	if err := policy.CheckVersion(s.project.Others["requiredPulumiVersion"].Text()); err != nil {
		problem := diag.Parts(err)
		problem.Source, problem.Field = s.project.Path, "requiredPulumiVersion"
		problems = append(problems, &problem)
	}
	if len(s.project.Others.Get("plugins", "analyzers").Items()) > 0 {
		problems = append(problems, &diag.Error{
			Source: s.project.Path, Field: "plugins.analyzers",
			Cause: errors.New("Purlin does not run policy analyzers"), Next: "remove them, and check the output of `purlin preview --json` instead",
		})
	}
	return errors.Join(append(problems, s.checkTypes(file), policy.CheckEnvironment(s.host.Getenv, s.host.Stack))...)
}

// checkPulumiSettings checks the keys of the namespace "pulumi" that a file has under config, and at its top.
func (s *stack) checkPulumiSettings(path string, config, top value.Object) error {
	var problems []error
	refuse := func(key, cause, next string) {
		problems = append(problems, &diag.Error{Source: path, Field: key, Cause: errors.New(cause), Next: next})
	}
	for _, key := range engineSettings {
		if !top[key].IsNull() {
			refuse(key, "only keys under config count", "indent it under `config:`")
		}
		if !config[key].IsNull() && !s.host.Project.PulumiOnly {
			refuse(key, "this applies to Pulumi programs only, and the project is on Purlin's SDK", "remove it; existing objects keep their names")
		}
	}
	for _, key := range config.Keys() {
		if strings.HasPrefix(key, "pulumi:") && s.project.Name != "pulumi" && !slices.Contains(pulumiSettings, key) {
			refuse(key, "Purlin knows no such setting of Pulumi's", "remove it, or correct it to one of "+strings.Join(pulumiSettings, ", "))
		}
	}
	return errors.Join(problems...)
}

// checkTypes holds the stack's settings to the types that the project declares.
func (s *stack) checkTypes(file *files.Stack) (err error) {
	for _, key := range s.project.Types.Keys() {
		if declared := s.project.Types[key]; !hasType(file.Values[key], declared) {
			err = errors.Join(err, &diag.Error{
				Source: file.Path, Field: key, Next: "correct the value, or the type",
				Cause: fmt.Errorf("the value is not the %s that %s declares", declared.Get("type").Text(), s.project.Path),
			})
		}
	}
	return err
}

func hasType(setting, declared value.Value) bool {
	if setting.IsNull() || setting.Kind() == value.KindSealed {
		return true
	}
	text := setting.Text()
	switch declared.Get("type").Text() {
	case "string":
		return setting.Kind() != value.KindList && setting.Kind() != value.KindObject
	case "integer":
		_, err := strconv.ParseInt(text, 10, 64)
		return err == nil
	case "boolean":
		return setting.Kind() == value.KindBool || strings.EqualFold(text, "true") || strings.EqualFold(text, "false")
	case "array":
		if setting.Kind() == value.KindString { // a list may be typed as JSON
			setting, _ = value.ParseJSON([]byte(text))
		}
		isWrong := func(item value.Value) bool { return !hasType(item, declared.Get("items")) }
		return setting.Kind() == value.KindList && !slices.ContainsFunc(setting.Items(), isWrong)
	}
	return true
}
