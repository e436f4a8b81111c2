def claims(p,l): return []
