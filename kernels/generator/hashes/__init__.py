"""What the back ends share of AES and Keccak."""
