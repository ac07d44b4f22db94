// Package secrets uses a client that was generated for gRPC.
package secrets

import (
	"context"

	manager "cloud.google.com/go/secretmanager/apiv1"
	"cloud.google.com/go/secretmanager/apiv1/secretmanagerpb"
)

// Read returns one version of a secret.
func Read(ctx context.Context, name string) ([]byte, error) {
	client, err := manager.NewClient(ctx)
	if err != nil {
		return nil, err
	}
	defer client.Close()
	reply, err := client.AccessSecretVersion(ctx, &secretmanagerpb.AccessSecretVersionRequest{Name: name})
	return reply.GetPayload().GetData(), err
}
