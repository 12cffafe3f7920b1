package host

// HTTP says where one of this module's servers listens, and for whom.
type HTTP struct {
	// Address is HOST:PORT. Without a host it is loopback, and port 0 is any that is free.
	Address string
	// Token, if set, must come with each request as a bearer token. Any address but loopback needs one.
	Token string
	// Hosts are names by which clients reach the server, besides its addresses and the machine's own name.
	Hosts []string
	// Listening, if not nil, is given the server's URL once it has its port.
	Listening func(url string)
}
