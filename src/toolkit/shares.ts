/**
 * Shares room among claims: the small ones are met whole, and the others get equal parts of what that leaves.
 * `take` is offered some bytes in all, perhaps twice, and says how many of them it uses. Returns what is left.
 */
export function shareRoom<Claim>(
  claims: Claim[],
  room: number,
  { need, take }: { need(claim: Claim): number; take(claim: Claim, bytes: number): number },
): number {
  const shares = claims.map((claim) => ({ claim, need: need(claim), used: 0 }));
  let left = room;
  for (const [at, share] of shares.toSorted((a, b) => a.need - b.need).entries()) {
    share.used = take(share.claim, left / (shares.length - at));
    left -= share.used;
  }
  // Rows do not fill a share exactly, and one may be longer than a share.
  for (const { claim, need, used } of shares) if (used < need) left -= take(claim, used + left) - used;
  return left;
}
