package upstream

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"time"
)

// ErrStranger means that some other server, or another's capture, has the address.
var ErrStranger = errors.New("what answers there is not a capture of this version that takes the token")

const controlTimeout = 30 * time.Second

// A Client drives a capture through its control channel.
type Client struct {
	URL   string
	Token string
	HTTP  *http.Client
}

// Cue replaces the capture's cues.
func (c *Client) Cue(ctx context.Context, cues []Cue) error {
	body, err := json.Marshal(cues)
	if err == nil {
		_, err = c.call(ctx, http.MethodPut, cuesPath, body)
	}
	return err
}

// Records returns the records from number since on. A negative number asks
// only for the number of the next one.
func (c *Client) Records(ctx context.Context, since int) (Page, error) {
	body, err := c.call(ctx, http.MethodGet, recordsPath+"?since="+strconv.Itoa(since), nil)
	if err != nil {
		return Page{}, err
	}
	page := Page{Next: -1}
	if json.Unmarshal(body, &page) != nil || page.Next < 0 {
		return Page{}, ErrStranger
	}
	if page.Next < since {
		return Page{}, errors.New("the capture was restarted and has lost its records")
	}
	return page, nil
}

// Unfinished returns what has come of the requests that are still being sent.
func (c *Client) Unfinished(ctx context.Context) ([]Record, error) {
	body, err := c.call(ctx, http.MethodGet, unfinishedPath, nil)
	var records []Record
	if err == nil {
		err = json.Unmarshal(body, &records)
	}
	return records, err
}

// Resume lets a paused stream go on, and reports whether it came before the
// capture gave up waiting.
func (c *Client) Resume(ctx context.Context) (inTime bool, err error) {
	body, err := c.call(ctx, http.MethodPost, resumePath, nil)
	if err == nil {
		err = json.Unmarshal(body, &inTime)
	}
	return inTime, err
}

// Stop tells the capture to stop.
func (c *Client) Stop(ctx context.Context) error {
	_, err := c.call(ctx, http.MethodPost, stopPath, nil)
	return err
}

func (c *Client) call(ctx context.Context, method, path string, body []byte) ([]byte, error) {
	req, err := http.NewRequestWithContext(ctx, method, c.URL+path, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	req.Header.Set("Authorization", "Bearer "+c.Token)
	return c.Do(req)
}

// Do sends a request to the capture, and returns the body of its reply.
func (c *Client) Do(req *http.Request) ([]byte, error) {
	ctx, cancel := context.WithTimeout(req.Context(), controlTimeout)
	defer cancel()
	resp, err := c.HTTP.Do(req.WithContext(ctx))
	if err != nil {
		return nil, err
	}
	defer resp.Body.Close()
	if resp.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("%w (status %d)", ErrStranger, resp.StatusCode)
	}
	return io.ReadAll(io.LimitReader(resp.Body, 4*maxLog))
}
