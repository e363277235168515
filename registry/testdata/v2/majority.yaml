type: majority
