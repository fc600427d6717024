package pulumi

import (
	"context"
	"crypto/sha256"
	"fmt"
	"maps"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/value"
)

// Check implements provider.Provider.
func (p *hosted) Check(ctx context.Context, req provider.CheckRequest) (checked provider.Checked, err error) {
	options := optionsIn(req.Plugin, req.URN.Type())
	if req.Plugin == nil && req.Old != nil {
		options = optionsOf(req.URN, req.Old)
	}
	s, err := p.session(ctx, options.Package, p.plain)
	if err != nil {
		return checked, err
	}
	checked.Private = p.private(options, req.SecretOutputs)
	var before value.Object
	if req.Old != nil {
		before = req.Old.Inputs
	}
	if !s.Configured {
		checked.Inputs = before.Clone() // for the defaults and the name that the plugin would keep
		maps.Copy(checked.Inputs, req.Inputs)
		return checked, nil
	}
	seed := sha256.Sum256([]byte(req.Suffix + string(req.URN))) // so that the apply picks the name that the plan showed
	request := &pulumirpc.CheckRequest{
		Urn: string(req.URN), Name: req.URN.Name(), Type: req.URN.Type(), Olds: s.encode(before), News: s.encode(req.Inputs), RandomSeed: seed[:],
	}
	if request.Autonaming, err = s.autonaming(req); err != nil {
		return checked, err
	}
	reply, err := askOnce(ctx, &s.checks, s.Client.Check, request)
	if err != nil && !isUnimplemented(err) {
		return checked, s.Explain(err, req.Inputs, before)
	}
	checked.Inputs = req.Inputs
	if err = s.failures(reply.GetFailures(), req.Inputs, before); err == nil && reply.GetInputs() != nil {
		checked.Inputs, err = s.decode(reply.GetInputs(), req.Inputs)
	}
	return checked, err
}

func (p *hosted) private(options Options, secretOutputs []string) value.Object {
	private := value.Object{optionsField: options.Encode().Value()}
	if !p.plain.Value().HasUnknown() {
		private[settingsField] = p.plain.Value()
	}
	var names []value.Value
	for _, name := range secretOutputs {
		names = append(names, value.String(name))
	}
	if len(names) > 0 {
		private[secretsField] = value.List(names...)
	}
	return private
}

// autonaming refuses a rule that the plugin would pass over, unless it is for all packages: many, like random, name nothing.
func (s *session) autonaming(req provider.CheckRequest) (*pulumirpc.CheckRequest_AutonamingOptions, error) {
	rule := req.Naming
	switch {
	case rule.Pattern == "" && !rule.Disabled:
		return nil, nil
	case !s.Accepts.Autonaming && rule.Specific:
		return nil, &diag.Error{
			Field: "pulumi:autonaming", Cause: fmt.Errorf("the provider %s does not take rules for names", s.pkg),
			Next: "use a later version of it, or give its package `mode: default`",
		}
	case rule.Disabled:
		return &pulumirpc.CheckRequest_AutonamingOptions{Mode: pulumirpc.CheckRequest_AutonamingOptions_DISABLE}, nil
	}
	options := &pulumirpc.CheckRequest_AutonamingOptions{ProposedName: rule.Name(req.URN.Name(), req.Suffix)}
	if rule.Enforce {
		options.Mode = pulumirpc.CheckRequest_AutonamingOptions_ENFORCE
	}
	return options, nil
}
