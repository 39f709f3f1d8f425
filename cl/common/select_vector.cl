/* Winner-takes-all over costs that arrive one disparity at a time, for BLOCK_ROWS pixels in a
 * vector's lanes.
 *
 * The state is two vectors, or six if REFINED, which the uniqueness test and the sub-pixel fit
 * need. Costs have 16 bits, or 32 if WIDE. */

#define BLOCK_ROWS 8

#if WIDE
typedef uint cost_t;
typedef uint8 cost8;
typedef uint16 cost16;
#define convert_cost16 convert_uint16
#define as_cost8 as_uint8
#else
typedef ushort cost_t;
typedef ushort8 cost8;
typedef ushort16 cost16;
#define convert_cost16
#define as_cost8 as_ushort8
#endif
#define NO_COST ((cost_t)-1)

typedef struct wta_state {
    cost8 best, index;
    cost8 below, above; /* the costs on either side of the best, or NO_COST */
    cost8 rival;        /* the lowest of all the others */
    cost8 latest;
} wta_state;

INLINE void wta_start(wta_state *self) {
    self->best = self->index = self->below = self->above = self->rival = self->latest = NO_COST;
}

/* Indices must rise in steps of one. */
INLINE void wta_update(wta_state *self, cost8 cost, cost_t index) {
    const cost8 wins = as_cost8(cost < self->best);
    if (REFINED) {
        const cost8 follows_best = as_cost8(self->index == (cost8)(cost_t)(index - 1));
        /* A new best makes a rival of the old one or, if they are neighbours, of the one below. */
        const cost8 displaced = follows_best ? self->below : self->best;
        self->rival = min(self->rival, wins ? displaced : cost | follows_best);
        self->above = (follows_best ? cost : self->above) | wins;
        self->below = wins ? self->latest : self->below;
        self->latest = cost;
    }
    self->index = wins ? (cost8)index : self->index;
    self->best = min(self->best, cost);
}

INLINE uint lane_of(const cost8 *vector, int lane) {
    return ((const cost_t *)vector)[lane];
}

/* One lane's result, once it has seen every competing disparity. */
INLINE choice wta_finish(const wta_state *self, int lane, int min_disparity, int subpixel,
                         int uniqueness) {
    const uint cost = lane_of(&self->best, lane), rival = lane_of(&self->rival, lane);
    const uint below = lane_of(&self->below, lane), above = lane_of(&self->above, lane);
    if (cost == NO_COST ||
        (REFINED && uniqueness && rival != NO_COST && !is_unique(cost, rival, uniqueness)))
        return (choice){INVALID, 0};
    choice chosen = {(min_disparity + (int)lane_of(&self->index, lane)) * FIXED_SCALE, cost};
    if (REFINED && subpixel && max(below, above) != NO_COST)
        chosen.disparity += subpixel_offset(below, cost, above);
    return chosen;
}
