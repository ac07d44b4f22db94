// Package queue uses a client that Smithy generated.
package queue

import (
	"context"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/sqs"
)

// Announce says that a copy was made.
func Announce(ctx context.Context, settings aws.Config, url string) error {
	_, err := sqs.NewFromConfig(settings).SendMessage(ctx, &sqs.SendMessageInput{QueueUrl: &url, MessageBody: aws.String("copied")})
	return err
}
