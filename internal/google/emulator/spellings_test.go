package emulator_test

import (
	"testing"

	"github.com/purlin-iac/purlin/internal/google/emulator"
)

// TestOtherSpellings sends calls as Terraform's provider spells them.
func TestOtherSpellings(t *testing.T) {
	const repositories = "/artifactregistry.googleapis.com/v1/projects/acme/locations/us-central1/repositories"
	c := start(t, emulator.Options{})
	c.done("POST "+repositories+"?repository_id=images", "{'format':'DOCKER'}")
	c.get(repositories+"/images").has("format", "DOCKER")
	c.send("POST "+repositories+"?repository_name=other", "{'format':'DOCKER'}").refused(400, "repository_name")

	c.done("POST "+zone+"/disks", "{'name':'d','sizeGb':20}")
	id := c.get(zone + "/disks/d").text("id")
	c.get(zone+"/disks/"+id).has("name", "d")
	c.send("GET "+zone+"/instances/"+id, "").refused(404, id)
	c.send("GET "+zone+"/disks?max_results=1", "").refused(400, "max_results")

	c.send("POST /dns/v1/projects/acme/managedZones", "{'name':'z','dnsName':'example.test.'}").ok()
	c.get("/dns.googleapis.com/dns/v1/projects/acme/managedZones/z").has("dnsName", "example.test.")
}
