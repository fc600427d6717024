package tofu

import (
	"errors"
	"fmt"
	"strings"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/plugin/tofu/protocol"
	"github.com/purlin-iac/purlin/internal/secrets"
	"github.com/purlin-iac/purlin/internal/value"
)

// reporter words a plugin's diagnostics for users, without the secrets that they may echo.
type reporter struct {
	source string
	kind   *kind // nil if the call was about no type
	trees  []value.Object
}

// report returns the reporter for a call that was given the secrets in some trees.
func (h *hosted) report(k *kind, trees ...value.Object) reporter {
	return reporter{source: h.opts.Source, kind: k, trees: append(trees, h.settings)}
}

// passedOn is the next step for an error that a plugin has worded.
func passedOn(source string) string {
	return fmt.Sprintf("these are the words of the provider %s; mend the cause and run the command again", source)
}

// error returns one diag.Error for each of the plugin's. Any other error, such as that of a crash, stays as it is.
func (r reporter) error(err error) error {
	if err == nil {
		return nil
	}
	var problems []error
	diagnostics, _ := errors.AsType[protocol.Errors](err)
	for _, d := range diagnostics {
		problem := &diag.Error{Field: r.field(d), Cause: errors.New(words(d)), Next: passedOn(r.source)}
		problems = append(problems, problem)
	}
	if len(problems) == 0 && errors.Is(err, protocol.ErrNonsense) {
		problems = append(problems, &diag.Error{Cause: fmt.Errorf("%s: %w", r.source, err),
			Next: "state is kept; try another version of the provider, and report this to its makers"})
	}
	if len(problems) > 0 {
		err = errors.Join(problems...)
	}
	return secrets.NewScrubber(r.trees...).ScrubError(err)
}

func (r reporter) warnings(diagnostics []protocol.Diagnostic) []string {
	if len(diagnostics) == 0 {
		return nil
	}
	scrubber := secrets.NewScrubber(r.trees...)
	texts := make([]string, len(diagnostics))
	for i, d := range diagnostics {
		text := words(d)
		if field := r.field(d); field != "" {
			text = field + ": " + text
		}
		texts[i] = strings.Join(strings.Fields(scrubber.Scrub(text)), " ")
	}
	return texts
}

// warn shows, once, each warning from a call whose method has no way to return it.
func (h *hosted) warn(about string, warnings []string) {
	for _, warning := range warnings {
		text := about + ": " + warning
		if _, told := h.memory.told.entries.LoadOrStore(text, true); !told && h.opts.Plugin.Notice != nil {
			h.opts.Plugin.Notice(text)
		}
	}
}

func (r reporter) field(d protocol.Diagnostic) string {
	if r.kind == nil {
		return ""
	}
	return r.kind.body.Path(d.Path).String()
}

func words(d protocol.Diagnostic) string {
	return strings.TrimSpace(protocol.Diagnostic{Summary: d.Summary, Detail: d.Detail}.String())
}

// aboutSettings says that problems lie in a provider's settings, since the engine reports them with a resource.
func aboutSettings(source string, err error) error {
	var problems []error
	for _, problem := range diag.Split(err) {
		parts := diag.Parts(problem)
		parts.Cause = fmt.Errorf("in the settings of the provider %s: %w", source, parts.Cause)
		if parts.Next == passedOn(source) {
			parts.Next = fmt.Sprintf("give the setting with `purlin config set tofu:%s:NAME VALUE`, or in the ProviderArgs of an "+
				"explicit provider; if the settings are right, check that its server is up", source)
		}
		problems = append(problems, &parts)
	}
	return errors.Join(problems...)
}
