package pulumi

import (
	"context"
	"errors"
	"fmt"
	"strings"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/plugin"
	"github.com/purlin-iac/purlin/internal/provider/dialect"
	"github.com/purlin-iac/purlin/internal/pulumi/property"
	"github.com/purlin-iac/purlin/internal/secrets"
	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
)

// Connection is a running plugin under one configuration.
type Connection struct {
	Client  pulumirpc.ResourceProviderClient
	Accepts Accepts
	// Configured is false while a setting is unknown. The plugin must then be asked nothing, or it might use a default.
	Configured bool

	pkg        Package
	process    *plugin.Plugin
	stopEngine func()
	// settings are as the plugin has checked them.
	settings value.Object
}

// Accepts says what a plugin can be sent.
type Accepts struct{ Secrets, Resources, Outputs, Previews, Autonaming bool }

// Close stops the plugin.
func (c *Connection) Close() error {
	defer c.stopEngine()
	return c.process.Close()
}

func isUnimplemented(err error) bool { return status.Code(err) == codes.Unimplemented }

// greet makes the calls that come before any setting. An old plugin has no handshake.
func (c *Connection) greet(ctx context.Context, engine string) error {
	reply, err := c.Client.Handshake(ctx, &pulumirpc.ProviderHandshakeRequest{EngineAddress: engine, ConfigureWithUrn: true})
	if err != nil && !isUnimplemented(err) {
		return c.Explain(err)
	}
	c.Accepts = Accepts{
		Secrets: reply.GetAcceptSecrets(), Resources: reply.GetAcceptResources(), Outputs: reply.GetAcceptOutputs(),
		Autonaming: reply.GetSupportsAutonamingConfiguration(), Previews: err == nil,
	}
	given := c.pkg.Parameter
	if given == nil {
		return nil
	}
	request := &pulumirpc.ParameterizeRequest{Parameters: &pulumirpc.ParameterizeRequest_Value{
		Value: &pulumirpc.ParameterizeRequest_ParametersValue{Name: given.Name, Version: given.Version, Value: given.Value},
	}}
	if len(given.Value) == 0 && len(given.Args) > 0 {
		request.Parameters = &pulumirpc.ParameterizeRequest_Args{Args: &pulumirpc.ParameterizeRequest_ParametersArgs{Args: given.Args}}
	}
	named, err := c.Client.Parameterize(ctx, request)
	if err == nil {
		c.pkg.Parameter = &Parameter{Name: named.GetName(), Version: named.GetVersion(), Value: given.Value}
	}
	return c.Explain(err)
}

// asTexts gives settings the one form that every plugin takes, in which all but text is JSON.
func asTexts(settings value.Object) value.Object {
	texts := value.Object{}
	for name, setting := range dialect.WithoutPlugin(settings) {
		switch {
		case setting.IsNull(), strings.Contains(name, ":"), name == goal.AllowDataLoss: // the last two are others' keys
		case setting.HasUnknown():
			texts[name] = value.Unknown()
		case setting.Kind() == value.KindString:
			texts[name] = setting
		default:
			texts[name] = value.String(string(setting.Reveal().JSON())).SecretIf(setting.HasSecret())
		}
	}
	return texts
}

func (c *Connection) providerURN() urn.URN {
	return urn.New("stack", "project", "", urn.ProviderType+c.pkg.Serves(), "default")
}

// checkSettings returns settings with the plugin's defaults.
func (c *Connection) checkSettings(ctx context.Context, settings value.Object) (value.Object, error) {
	u := c.providerURN()
	reply, err := c.Client.CheckConfig(ctx, &pulumirpc.CheckRequest{
		Urn: string(u), Name: u.Name(), Type: u.Type(), Olds: c.encode(nil), News: c.encode(settings),
	})
	if isUnimplemented(err) {
		return settings, nil
	}
	if err = errors.Join(c.Explain(err, settings), c.failures(reply.GetFailures(), settings)); err != nil || reply.GetInputs() == nil {
		return settings, err
	}
	return c.decode(reply.GetInputs(), settings)
}

func (c *Connection) configure(ctx context.Context, settings value.Object) (err error) {
	if settings.Value().HasUnknown() {
		return nil
	}
	if c.settings, err = c.checkSettings(ctx, settings); err != nil {
		return c.aboutSettings(err)
	}
	variables := map[string]string{}
	for name, setting := range asTexts(c.settings) {
		variables[c.pkg.Serves()+":config:"+name] = setting.Text()
	}
	u := c.providerURN()
	reply, err := c.Client.Configure(ctx, &pulumirpc.ConfigureRequest{
		Urn: new(string(u)), Name: new(u.Name()), Type: new(u.Type()), Id: new("purlin"),
		// With their marks, as Pulumi sends them: only the reply says whether the plugin takes any.
		Args:          property.Encode(c.settings, property.Options{}),
		AcceptSecrets: true, AcceptResources: true, SendsOldInputs: true, SendsOldInputsToDelete: true,
		Variables: variables, // old plugins read nothing else
	})
	if err != nil {
		return c.aboutSettings(c.Explain(err))
	}
	c.Configured, c.Accepts = true, Accepts{
		Secrets: c.Accepts.Secrets || reply.GetAcceptSecrets(), Resources: c.Accepts.Resources || reply.GetAcceptResources(),
		Outputs: c.Accepts.Outputs || reply.GetAcceptOutputs(), Previews: c.Accepts.Previews || reply.GetSupportsPreview(),
		Autonaming: c.Accepts.Autonaming || reply.GetSupportsAutonamingConfiguration(),
	}
	return nil
}

// aboutSettings says that problems lie in a provider's settings, since the engine reports them with a resource.
func (c *Connection) aboutSettings(err error) error {
	if c.process.Err() != nil {
		return err
	}
	var problems []error
	for _, problem := range diag.Split(err) {
		parts := diag.Parts(problem)
		parts.Cause = fmt.Errorf("in the settings of the provider %s: %w", c.pkg.Serves(), parts.Cause)
		parts.Next = fmt.Sprintf("give the setting with `purlin config set %s:NAME VALUE`, or to the explicit provider", c.pkg.Serves())
		problems = append(problems, &parts)
	}
	return errors.Join(problems...)
}

// ready fails while a setting is unknown.
func (c *Connection) ready() error {
	if c.Configured {
		return nil
	}
	return &diag.Error{
		Cause: fmt.Errorf("the settings of the provider %s are not known yet", c.pkg.Serves()),
		Next:  "first apply what they come from, with --target",
	}
}

func (c *Connection) encode(properties value.Object) *structpb.Struct {
	if !c.Accepts.Resources {
		properties = property.WithoutReferences(properties)
	}
	return property.Encode(properties, property.Options{RevealSecrets: !c.Accepts.Secrets})
}

// decode reads a reply, and marks what is secret in the trees that it stems from, since a plugin may drop the marks.
func (c *Connection) decode(properties *structpb.Struct, from ...value.Object) (value.Object, error) {
	decoded, err := property.Decode(properties)
	if err != nil {
		return nil, c.nonsense(err.Error())
	}
	for _, tree := range from {
		decoded = decoded.Value().SecretLike(tree.Value()).Fields()
	}
	return decoded, nil
}

func (c *Connection) nonsense(what string) error {
	return &diag.Error{
		Cause: fmt.Errorf("the provider %s gave an answer that is not in its protocol: %s", c.pkg, what),
		Next:  "state is kept; try another version of the provider, and report this to its makers",
	}
}

// Explain words a plugin's error for users, without the secrets of the trees that it was sent. Any other error stays as it is.
func (c *Connection) Explain(err error, sent ...value.Object) error {
	refusal, ok := errors.AsType[*plugin.Refusal](err)
	if !ok {
		return err
	}
	words := strings.TrimSpace(refusal.Error())
	for _, detail := range refusal.Status.Details() {
		missing, _ := detail.(*pulumirpc.ConfigureErrorMissingKeys)
		for _, key := range missing.GetMissingKeys() {
			words += fmt.Sprintf("; %s is missing (%s)", key.GetName(), key.GetDescription())
		}
	}
	return c.passOn("", words, sent)
}

func (c *Connection) failures(failures []*pulumirpc.CheckFailure, sent ...value.Object) error {
	var problems []error
	for _, failure := range failures {
		problems = append(problems, c.passOn(failure.GetProperty(), failure.GetReason(), sent))
	}
	return errors.Join(problems...)
}

func (c *Connection) passOn(field, words string, sent []value.Object) error {
	return &diag.Error{
		Field: field, Cause: errors.New(secrets.NewScrubber(append(sent, c.settings)...).Scrub(words)),
		Next: fmt.Sprintf("these are the words of the provider %s; mend the cause and run the command again", c.pkg.Serves()),
	}
}
