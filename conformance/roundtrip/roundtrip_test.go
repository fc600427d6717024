package roundtrip

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/plugin/tofu/tofutest"
	"github.com/purlin-iac/purlin/internal/value"
)

const randomProgram = `
config:
  token: {type: string, secret: true}
resources:
  own: {type: "pulumi:providers:random"}
  unused: {type: "pulumi:providers:random"}
  password:
    type: random:Password
    properties: {length: 20, keepers: {token: "${token}", plain: text}}
    options: {provider: "${own}", customTimeouts: {create: 2m, delete: 3m}}
  pet:
    type: random:Pet
    properties: {length: 3}
    options: {ignoreChanges: [prefix], additionalSecretOutputs: [separator], retainOnDelete: true}
  number:
    type: random:Integer
    properties: {min: 1, max: 1000000, keepers: {pet: "${pet.id}", round: first}}
    options: {parent: "${password}"}
outputs:
  password: ${password.result}
  pet: ${pet.id}
  number: ${number.result}
`

func TestRandomValuesSurviveBothWays(t *testing.T) {
	p := newProject(t, randomProgram, tofutest.Random)
	p.pulumi.Run("up", "--yes", "--skip-preview")
	before := p.outputs()
	p.adopt()
	p.up(plan.Summary{})

	p.program(strings.Replace(randomProgram, "min: 1, max: 1000000", "min: -9, max: -1", 1))
	p.up(plan.Summary{Replace: 1})
	p.handBack()
	p.pulumi.Run("up", "--yes", "--skip-preview", "--refresh", "--expect-no-changes")
	after := p.outputs()
	if changes := value.Diff(before, after); len(changes) != 1 || !strings.HasPrefix(after.Get("number").String(), "-") {
		t.Errorf("the outputs went from %s to %s, and only the number should be new", before, after)
	}
	p.pulumi.Run("destroy", "--yes", "--skip-preview")
}

const googleProgram = `
config:
  token: {type: string, secret: true}
resources:
  east:
    type: pulumi:providers:google
    properties:
      project: acme
      region: us-east1
      accessToken: ${token}
      addTerraformAttributionLabel: false
      pubsubCustomEndpoint: EMULATOR/pubsub.googleapis.com/v1/
  events:
    type: google:PubsubTopic
    properties: {name: events}
  files:
    type: google:StorageBucket
    properties: {name: acme-files, location: US, labels: {team: blue}}
  worker:
    type: google:PubsubSubscription
    properties: {name: worker, topic: "${events.id}", ackDeadlineSeconds: 20, labels: {token: "${token}"}}
    options: {provider: "${east}"}
  again:
    type: google:PubsubTopic
    get: {id: "${events.id}"}
outputs:
  topic: ${again.name}
`

func TestGoogleStackIsAdoptedEditedAndHandedBack(t *testing.T) {
	p := newProject(t, googleProgram, tofutest.Google)
	p.pulumi.Run("config", "set-all", "--secret", "google:accessToken=never-checked", "--plaintext", "google:project=acme",
		"--plaintext", "google:pubsubCustomEndpoint="+p.google.URL+"/pubsub.googleapis.com/v1/",
		"--plaintext", "google:storageCustomEndpoint="+p.google.URL+"/storage.googleapis.com/storage/v1/")
	p.pulumi.Run("up", "--yes", "--skip-preview")
	p.adopt()

	edit := strings.NewReplacer("team: blue", "team: green", "name: worker", "name: helper")
	p.program(edit.Replace(googleProgram))
	p.up(plan.Summary{Update: 1, Replace: 1}, "--allow-data-loss", "worker")
	objects, err := p.google.Objects()
	p.check(err)
	live, err := json.Marshal(objects)
	p.check(err)
	if text := string(live); !strings.Contains(text, `"green"`) || !strings.Contains(text, "/helper") || strings.Contains(text, "/worker") {
		t.Errorf("the emulator holds %s", text)
	}

	p.handBack()
	p.pulumi.Run("destroy", "--yes", "--skip-preview")
	p.google.WantEmpty()
}
