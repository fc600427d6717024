package gcloud

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"
)

func TestCompute(t *testing.T) {
	s := start(t)
	network := s.create("compute/v1:Network", `{"name": "core", "autoCreateSubnetworks": false}`)
	reservation := s.create("compute/alpha:Reservation",
		`{"name": "capacity", "specificReservation": {"count": 2, "instanceProperties": {"machineType": "n2-standard-4"}}}`)
	s.prints("compute reservations list --format=value(name,specificReservation.count,zone.basename())", "capacity 2 us-central1-a")
	s.run("compute reservations update capacity --vm-count=5")
	s.repair(reservation)
	s.prints("compute reservations describe capacity --format=value(specificReservation.count)", "2")

	s.run("compute networks subnets create apps --network=core --range=10.1.0.0/24")
	s.run("compute firewall-rules create web --network=core --allow=tcp:443")
	s.run("compute instances create vm --subnet=apps --machine-type=e2-small --labels=team=infra")
	subnet := s.adopt("compute/v1:Subnetwork", "apps", map[string]string{"ipCidrRange": "10.1.0.0/24"})
	firewall := s.adopt("compute/v1:Firewall", "web", map[string]string{"allowed[0].ports[0]": "443"})
	vm := s.adopt("compute/v1:Instance", "vm", map[string]string{"labels.team": "infra"})
	s.refuses("compute networks delete core", "already being used by")
	s.finish(vm, firewall, subnet, network, reservation)
}

func TestStorage(t *testing.T) {
	s := start(t)
	bucket := s.create("storage/v1:Bucket", `{"name": "acme-site", "location": "eu", "labels": {"team": "web"}}`)
	page := s.create("storage/v1:BucketObject", `{"bucket": "acme-site", "name": "docs/a b.txt", "content": "from Purlin"}`)
	s.prints("storage buckets describe gs://acme-site --format=value(location,labels.team)", "EU web")
	s.prints("storage cat gs://acme-site/docs/*", "from Purlin")
	s.run("storage buckets update gs://acme-site --update-labels=team=other")
	s.repair(bucket)

	s.run("storage buckets create gs://acme-logs --location=us-central1 --default-storage-class=NEARLINE")
	large := bytes.Repeat([]byte("0123456789"), 60_000) // three chunks
	s.check(os.WriteFile(filepath.Join(s.dir, "large"), large, 0o600))
	s.check(os.WriteFile(filepath.Join(s.dir, "small"), []byte("from gcloud\n"), 0o600))
	s.run("storage cp large small gs://acme-logs/day/ --cache-control=no-store")
	s.run("storage cp gs://acme-logs/day/large copy")
	if !bytes.Equal(must(os.ReadFile(filepath.Join(s.dir, "copy")))(t), large) {
		t.Error("the download differs from the upload")
	}
	s.prints("storage ls gs://acme-logs", "gs://acme-logs/day/")
	s.run("storage rm gs://acme-logs/day/large")
	logs := s.adopt("storage/v1:Bucket", "acme-logs", map[string]string{"storageClass": "NEARLINE"})
	small := s.adopt("storage/v1:BucketObject", "b/acme-logs/o/day%2Fsmall", map[string]string{"cacheControl": "no-store"})
	s.finish(small, logs, page, bucket)
}

func TestPubSub(t *testing.T) {
	s := start(t)
	topic := s.create("pubsub/v1:Topic", `{"topicId": "orders", "labels": {"team": "shop"}}`)
	grant := s.create("pubsub/v1:TopicIamMember",
		`{"name": "projects/acme-prod/topics/orders", "role": "roles/viewer", "member": "user:a@example.com"}`)
	s.prints("pubsub topics list --format=value(name,labels.team)", "projects/acme-prod/topics/orders shop")
	s.run("pubsub topics update orders --update-labels=team=other")
	s.repair(topic)
	s.prints("pubsub topics add-iam-policy-binding orders --role=roles/viewer --member=user:b@example.com --format=value(bindings[0].members)",
		"user:a@example.com;user:b@example.com")
	s.check(grant.Destroy(t.Context()))
	s.prints("pubsub topics get-iam-policy orders --format=value(bindings[0].members)", "user:b@example.com")

	s.run("pubsub subscriptions create billing --topic=orders --ack-deadline=30")
	s.refuses("pubsub subscriptions create stray --topic=none", "not found")
	s.finish(s.adopt("pubsub/v1:Subscription", "billing", map[string]string{"ackDeadlineSeconds": "30"}), topic)
}
