const watched = new Proxy({ size: 1 }, { get: () => Math.random() });

/* uneffect:effect none */ export function violatedMarkup() { return <b>{Date.now()}</b>; }
/* uneffect:effect none */ export function unprovedProxy() { return watched.size; }
