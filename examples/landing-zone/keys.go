package main

import (
	"fmt"

	"github.com/purlin-iac/purlin"

	cloudkms "landing-zone/gen/google/cloudkms/v1"
)

func declareKeys(z *zone) {
	ring := purlin.Must(cloudkms.NewKeyRing(z.ctx, "platform", &cloudkms.KeyRingArgs{Project: z.app.id, Location: z.region}))
	z.keyRing = ring.Name
}

// newKey declares a key that rotates, and the grant that lets a service use it.
func newKey(z *zone, name string, agent purlin.Input[string]) (*cloudkms.CryptoKey, purlin.Resource) {
	const secondsInDay = 24 * 60 * 60
	key := purlin.Must(cloudkms.NewCryptoKey(z.ctx, name, &cloudkms.CryptoKeyArgs{
		KeyRingId:        z.keyRing,
		Purpose:          cloudkms.CryptoKeyPurposeEncryptDecrypt,
		RotationPeriod:   purlin.String(fmt.Sprintf("%ds", purlin.Config(z.ctx, "keyRotationDays", 90)*secondsInDay)),
		NextRotationTime: purlin.RequireConfig[purlin.String](z.ctx, "firstKeyRotation"),
	}))
	grant := purlin.Must(cloudkms.NewKeyRingCryptoKeyIamMember(z.ctx, name, &cloudkms.KeyRingCryptoKeyIamMemberArgs{
		Name:   key.Name,
		Role:   purlin.String("roles/cloudkms.cryptoKeyEncrypterDecrypter"),
		Member: agent,
	}))
	return key, grant
}
