-- @format 1.5
-- Ends the migration. No job was added for the work that it left pending, so all of that is due now.
even_when_full()
call('ZUNIONSTORE', P .. 'pending', 1, P .. 'pending', 'WEIGHTS', 0)
call('SET', ROOT .. 'format', '2')
return {}
