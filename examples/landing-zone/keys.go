package main

import (
	"fmt"

	"github.com/purlin-iac/purlin"

	cloudkms "landing-zone/gen/google/cloudkms/v1"
)

func declareKeys(z *zone) error {
	ring, err := cloudkms.NewKeyRing(z.ctx, "platform", &cloudkms.KeyRingArgs{Project: z.app.id, Location: z.region})
	if err != nil {
		return err
	}
	z.keyRing = ring.Name
	return nil
}

// newKey declares a key that rotates, and the grant that lets a service use it.
func newKey(z *zone, name string, agent purlin.Input[string]) (*cloudkms.CryptoKey, purlin.Resource, error) {
	const secondsInDay = 24 * 60 * 60
	key, err := cloudkms.NewCryptoKey(z.ctx, name, &cloudkms.CryptoKeyArgs{
		KeyRingId:        z.keyRing,
		Purpose:          cloudkms.CryptoKeyPurposeEncryptDecrypt,
		RotationPeriod:   purlin.String(fmt.Sprintf("%ds", purlin.Config(z.ctx, "keyRotationDays", 90)*secondsInDay)),
		NextRotationTime: purlin.RequireConfig[purlin.String](z.ctx, "firstKeyRotation"),
	})
	if err != nil {
		return nil, nil, err
	}
	grant, err := cloudkms.NewKeyRingCryptoKeyIamMember(z.ctx, name, &cloudkms.KeyRingCryptoKeyIamMemberArgs{
		Name:   key.Name,
		Role:   purlin.String("roles/cloudkms.cryptoKeyEncrypterDecrypter"),
		Member: agent,
	})
	return key, grant, err
}
