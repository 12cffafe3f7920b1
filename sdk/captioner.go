package sdk

// Captioner describes pictures in words, so that words can find them.
type Captioner struct {
	Info
	// Seconds is how long a call may take even for a small input. With zero the host chooses.
	Seconds int `json:"seconds,omitempty"`

	// Caption returns one caption for each picture, in order.
	Caption func(Settings, []Image) ([]Caption, error) `json:"-"`
}

// Caption is the result for one picture.
type Caption struct {
	Text string
	Err  error
}
