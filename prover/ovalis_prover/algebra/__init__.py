"""Turns a kernel's graph into polynomials over bounded integers, and proves things about them."""
