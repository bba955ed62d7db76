K = dict(
    jit=0.15,
    ax=0.4,
    all=0.03,
    pts=400,
    imp=1.0,
    sel=0.05,
    cost=0.003,
    ridge=3e-4,
    swing=40,
    long=6000,
    gap=0.15,
    nodecost=2.0,
    margin=0.0,
    lawgen=700,
    short=1000,
    maxn=90,
    lawswing=1e3,
)
K.update(restarts=2, beyond=0)
K.update(genes=(1, 1, 2, 3, 4, 6), lawgen=300, precise=0.004, margin=5, beyond=4, lawswing=200)
K.update(jit=0.3, ridge=2e-3)
