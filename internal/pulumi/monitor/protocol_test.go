package monitor_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/purlin-iac/purlin/internal/plan"
)

// decision sorts the fields of a request, or the methods of a service. What has no effect must be listed in the docs.
type decision struct{ honored, refused, noEffect string }

const (
	plugin = " version pluginDownloadURL pluginChecksums packageRef"
	traces = " stackTrace parentStackTraceHandle accepts_byte_string"
)

var decisions = map[protoreflect.Name]decision{
	"ResourceMonitor": {
		honored: "SupportsFeature Invoke Call ReadResource RegisterResource RegisterResourceOutputs RegisterPackage " +
			"RegisterStackTransform RegisterStackInvokeTransform",
		refused:  "ExistsResource RegisterResourceHook RegisterErrorHook",
		noEffect: "GetDeploymentInfo SignalAndWaitForShutdown",
	},
	"Engine":                 {honored: "Log GetRootResource RequirePulumiVersion", noEffect: "SetRootResource StartDebugging"},
	"SupportsFeatureRequest": {honored: "id"},
	"RegisterResourceRequest": {
		honored: "type name parent custom object protect dependencies provider propertyDependencies deleteBeforeReplace ignoreChanges " +
			"acceptSecrets additionalSecretOutputs aliasURNs importId customTimeouts supportsPartialValues remote providers replaceOnChanges " +
			"retainOnDelete aliases deletedWith aliasSpecs sourcePosition transforms supportsResultReporting " +
			"deleteBeforeReplaceDefined uses_output_values" + plugin,
		refused:  "replace_with replacement_trigger hooks envVarMappings state_migrations",
		noEffect: "acceptResources hideDiffs snippetId" + traces,
	},
	"CustomTimeouts": {honored: "create update delete", noEffect: "read"},
	"Alias":          {honored: "urn spec"},
	"Spec":           {honored: "name type stack project parentUrn noParent"},
	"SourcePosition": {honored: "uri line", noEffect: "column"},
	"Callback":       {honored: "target token", noEffect: "accepts_byte_string"},
	"ReadResourceRequest": {
		honored:  "id type name parent properties dependencies provider acceptSecrets additionalSecretOutputs sourcePosition" + plugin,
		noEffect: "acceptResources" + traces,
	},
	"ResourceInvokeRequest": {
		honored: "tok args provider sourcePosition dependsOn parent" + plugin, noEffect: "acceptResources accept_output_values" + traces,
	},
	"ResourceCallRequest": {
		honored: "tok args argDependencies provider sourcePosition" + plugin, noEffect: "accept_output_values" + traces,
	},
	"RegisterResourceOutputsRequest": {honored: "urn outputs"},
	"RegisterPackageRequest":         {honored: "name version download_url checksums parameterization", refused: "extension"},
	"Parameterization":               {honored: "name version value"},
	"LogRequest":                     {honored: "severity message urn", noEffect: "streamId ephemeral"},
	"RequirePulumiVersionRequest":    {honored: "pulumi_version_range"},

	"TransformResponse": {honored: "properties options"},
	"TransformResourceOptions": {
		honored: "depends_on protect ignore_changes replace_on_changes version aliases provider custom_timeouts plugin_download_url " +
			"retain_on_delete deleted_with delete_before_replace additional_secret_outputs providers plugin_checksums import",
		refused: "hooks replace_with replacement_trigger", noEffect: "hide_diff",
	},
	"TransformInvokeResponse": {honored: "args options"},
	"TransformInvokeOptions":  {honored: "provider plugin_download_url version plugin_checksums"},
	"ConstructResponse":       {honored: "urn state stateDependencies"},
	"CallResponse":            {honored: "return failures returnDependencies"},
	"CheckFailure":            {honored: "property reason"},
}

func TestEveryPartOfTheProtocolIsDecided(t *testing.T) {
	docs, err := os.ReadFile("../../../docs/pulumi.md")
	if err != nil {
		t.Fatal(err)
	}
	// isHonored also reports a part that has no decision.
	isHonored := func(owner, part protoreflect.Name) bool {
		d := decisions[owner]
		among := func(list string) bool { return slices.Contains(strings.Fields(list), string(part)) }
		switch {
		case !among(d.honored + " " + d.refused + " " + d.noEffect):
			t.Errorf("%s.%s must be honored, refused, or listed as having no effect", owner, part)
		case among(d.noEffect) && !strings.Contains(string(docs), "`"+string(part)+"`"):
			t.Errorf("docs/pulumi.md does not list %s.%s as having no effect", owner, part)
		}
		return among(d.honored)
	}
	var walk func(protoreflect.MessageDescriptor)
	walk = func(message protoreflect.MessageDescriptor) {
		if message == nil || message.ParentFile().Package() != "pulumirpc" || message.IsMapEntry() {
			return
		}
		for i := range message.Fields().Len() {
			if field := message.Fields().Get(i); isHonored(message.Name(), field.Name()) {
				walk(field.Message())
			}
		}
	}
	for _, answer := range []protoreflect.ProtoMessage{
		new(pulumirpc.TransformResponse), new(pulumirpc.TransformInvokeResponse), new(pulumirpc.ConstructResponse), new(pulumirpc.CallResponse),
	} {
		walk(answer.ProtoReflect().Descriptor())
	}
	for _, file := range []protoreflect.FileDescriptor{pulumirpc.File_pulumi_resource_proto, pulumirpc.File_pulumi_engine_proto} {
		service := file.Services().Get(0)
		for i := range service.Methods().Len() {
			if method := service.Methods().Get(i); isHonored(service.Name(), method.Name()) {
				walk(method.Input())
			}
		}
	}
}

func TestWhatANewerSDKSendsIsToldOf(t *testing.T) {
	s := newStack(t)
	s.preview(func(c *client) {
		limits := new(pulumirpc.RegisterResourceRequest_CustomTimeouts)
		limits.ProtoReflect().SetUnknown(flag(77))
		c.register(&request{Name: "a", CustomTimeouts: limits})
		c.register(&request{Name: "b", CustomTimeouts: limits})
		call := &pulumirpc.ResourceInvokeRequest{Tok: "toy:core/v1:getThing"}
		call.ProtoReflect().SetUnknown(flag(78))
		_, _ = c.rpc.Invoke(c.Context(), call)
	})
	for _, want := range []string{"field 77 of its CustomTimeouts", "field 78 of its ResourceInvokeRequest"} {
		if printed := strings.Join(s.printed, "\n"); strings.Count(printed, want) != 1 {
			t.Errorf("got %q, want %q once", printed, want)
		}
	}
}

func TestRequiredVersion(t *testing.T) {
	s := newStack(t)
	s.preview(func(c *client) {
		_, err := c.log.RequirePulumiVersion(c.Context(), &pulumirpc.RequirePulumiVersionRequest{PulumiVersionRange: ">=3.100.0 <4.0.0"})
		c.must(err)
		_, err = c.log.RequirePulumiVersion(c.Context(), &pulumirpc.RequirePulumiVersionRequest{PulumiVersionRange: ">=4.0.0"})
		c.wantError(err, "Pulumi >=4.0.0 is required")
	})
}

func TestAutonamingReachesTheGoal(t *testing.T) {
	s := newStack(t)
	s.configure("pulumi:autonaming", `{"providers":{"toy":{"pattern":"${stack}-${name}"}}}`)
	steps := s.preview(func(c *client) { c.register(&request{Name: "a"}) }).Steps
	if !slices.ContainsFunc(steps, func(step *plan.Step) bool { return step.Naming.Pattern == "dev-${name}" && step.DeleteBeforeReplace }) {
		t.Errorf("no step has the rule: %+v", steps)
	}
}
